// Makes a log for `crabbot calibrate`, in 27 seconds. Set the pins, and clear 1.5 m of floor ahead.
//
//   crabbot twin /dev/ttyACM0 --record ramp.mcap --for 35
//   crabbot calibrate ramp.mcap --robot ours.toml --out fitted.toml --report fit.html

const uint8_t NONE = 255;

struct Wheel {
  uint8_t pwm, forward, backward;  // pwm is NONE for a driver with only two inputs
  uint8_t a, b;                    // a needs an interrupt; b is NONE for a slotted disc
};
const Wheel WHEELS[2] = {{5, 7, 8, 2, 4}, {6, 9, 10, 3, 12}};

struct Stage {
  int left, right;  // the commands at its end
  long ms;
  bool ramps;
};
const Stage STAGES[] = {
    {0, 0, 1000, false},
    // Slow ramps, out and back, show the dead band and the stiction.
    {130, 130, 3000, true}, {0, 0, 2000, true}, {0, 0, 400, false},
    {-130, -130, 3000, true}, {0, 0, 2000, true}, {0, 0, 400, false},
    // Quick ones show the rest of the curve.
    {255, 255, 1500, true}, {255, 255, 500, false}, {0, 0, 800, false},
    {-255, -255, 1500, true}, {-255, -255, 500, false}, {0, 0, 800, false},
    // Steps show the lag and the friction.
    {170, 170, 800, false}, {0, 0, 700, false},
    {-170, -170, 800, false}, {0, 0, 700, false},
    // One motor alone shows how the battery sags.
    {200, 0, 1000, false}, {0, 0, 700, false},
    {0, 200, 1000, false}, {0, 0, 700, false},
};
const long LINE_MS = 20;

volatile long counts[2];
volatile int8_t ways[2] = {1, 1};

// ticks_per_rev counts the edges of both outputs, so with two, each edge of A is worth two ticks.
void count(uint8_t side) {
  const Wheel &wheel = WHEELS[side];
  if (wheel.b == NONE) counts[side] += ways[side];
  else counts[side] += digitalRead(wheel.a) != digitalRead(wheel.b) ? 2 : -2;
}

void drive(uint8_t side, int command) {
  const Wheel &wheel = WHEELS[side];
  if (command != 0) ways[side] = command > 0 ? 1 : -1;
  const int level = wheel.pwm == NONE ? abs(command) : 255;
  analogWrite(wheel.forward, command > 0 ? level : 0);
  analogWrite(wheel.backward, command < 0 ? level : 0);
  if (wheel.pwm != NONE) analogWrite(wheel.pwm, abs(command));
}

void print(const char *name, long value) {
  Serial.print(name);
  Serial.print(value);
}

void step(int left, int right) {
  noInterrupts();
  const long l = counts[0], r = counts[1];
  interrupts();
  const unsigned long now = millis();
  drive(0, left);
  drive(1, right);
  print("t:", now);
  print(" ml:", left);
  print(" mr:", right);
  print(" l:", l);
  print(" r:", r);
  Serial.println();
  while (millis() - now < LINE_MS) delay(1);
}

void setup() {
  Serial.begin(115200);
  for (const Wheel &wheel : WHEELS) {
    pinMode(wheel.a, INPUT_PULLUP);
    if (wheel.b != NONE) pinMode(wheel.b, INPUT_PULLUP);
  }
  attachInterrupt(digitalPinToInterrupt(WHEELS[0].a), [] { count(0); }, CHANGE);
  attachInterrupt(digitalPinToInterrupt(WHEELS[1].a), [] { count(1); }, CHANGE);
  delay(3000);  // to take your hand away

  Stage last = STAGES[0];
  for (const Stage &stage : STAGES) {
    const Stage from = stage.ramps ? last : stage;
    for (long ms = 0; ms < stage.ms; ms += LINE_MS) {
      step(map(ms, 0, stage.ms, from.left, stage.left), map(ms, 0, stage.ms, from.right, stage.right));
    }
    last = stage;
  }
  Serial.println("done:1");
}

void loop() {}
