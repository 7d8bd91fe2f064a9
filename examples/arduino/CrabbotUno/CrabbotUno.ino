// A whole Crabbot for an Arduino Uno: it works out where the gold is, fetches it, and comes home.
//
// Switched on, it drives the pins listed in Pins.h and prints telemetry for `crabbot twin`.
// Greeted by `crabbot sim --driver PORT`, it leaves them alone and drives the simulated robot.

#include <Crabbot.h>

#include "Mission.h"
#include "Pins.h"

// A full line takes 8 ms at this rate, so one is printed only now and then.
const uint32_t BAUD = 115200;
const uint8_t REPORT_EVERY_MS = 50;

crabbot::Link serialLink(Serial);
crabbot::Sensors sensors;
Mission mission;
uint32_t lastReportMs = 0;

void addState(crabbot::Telemetry &line) {
  const Pose pose = mission.motion().pose();
  const Place square = mission.motion().square();
  line.add(F("t"), sensors.ms);
  line.add(F("x"), lround(pose.x)).add(F("y"), lround(pose.y)).add(F("h"), lround(pose.degrees));
  line.add(F("cx"), square.x).add(F("cy"), square.y);
}

// The simulator needs the commands every tick, and records the sensors by itself.
void report(const Commands &commands, bool simulated) {
  const bool isNews = commands.ask || commands.shoot || commands.percept != crabbot::NO_KEY;
  const bool isDue = isNews || sensors.ms - lastReportMs >= REPORT_EVERY_MS;
  if (!isDue && !simulated) return;

  crabbot::Telemetry line(Serial);
  if (isDue) {
    lastReportMs = sensors.ms;
    addState(line);
  }
  if (!simulated) {
    line.add(F("l"), sensors.ticks[0]).add(F("r"), sensors.ticks[1]);
    line.add(F("ll"), sensors.light[0]).add(F("lr"), sensors.light[1]);
  }
  line.add(F("ml"), commands.motors[0]).add(F("mr"), commands.motors[1]);
  if (commands.percept != crabbot::NO_KEY) line.add(F("percept"), commands.percept);
  if (commands.shoot) line.add(F("shoot"), commands.shoot);
  if (commands.ask) line.add(F("ask"), 1);
  if (commands.done) line.add(F("done"), 1);
  line.send();
}

void setup() {
  Serial.begin(BAUD);
  pins::begin();
  Serial.println(F("Crabbot is ready"));
}

void loop() {
  const crabbot::Link::Event event = serialLink.wait(sensors);
  if (event == crabbot::Link::GREETED) {
    pins::rest();
    mission = Mission();
    lastReportMs = 0;
    return;
  }

  const bool simulated = event == crabbot::Link::SIMULATED_TICK;
  if (!simulated) pins::read(sensors);
  const Commands commands = mission.step(sensors);
  if (!simulated) pins::write(commands);
  if (commands.note) Serial.println(commands.note);
  report(commands, simulated);
}
