const uint8_t NONE = 255;
const unsigned long LINE_MS = 20;
const unsigned int LONGEST_DISCHARGE_US = 5000;

// With no forward pin, backward is the driver's direction pin. A slotted disc has no b.
struct Wheel {
  uint8_t pwm, forward, backward, servo, standby, a, b;
  uint8_t terminal;  // 1 to 4 on Adafruit's L293D shield, or else 0
  bool reversed;
};
enum Signal { ANALOG_SIGNAL, DIGITAL_SIGNAL, RC_SIGNAL };
struct Eye {
  const char *name;
  uint8_t pin;
  Signal signal;
};
struct Stage {
  int left, right;  // the commands at its end
  long ms;
  bool ramps;
};

// The robot's tables go here.

volatile long counts[2];
volatile int8_t ways[2] = {1, 1};
volatile bool levels[2];

// ticks_per_rev counts the edges of both outputs, so with two, each edge of A is worth two ticks.
void count(uint8_t side) {
  const Wheel &wheel = WHEELS[side];
  if (wheel.a == NONE) return;
  const bool level = digitalRead(wheel.a);
  if (level == levels[side]) return;
  levels[side] = level;
  if (wheel.b == NONE) counts[side] += ways[side];
  else counts[side] += level != digitalRead(wheel.b) ? 2 : -2;
}

ISR(PCINT0_vect) {
  count(0);
  count(1);
}
ISR(PCINT1_vect, ISR_ALIASOF(PCINT0_vect));
ISR(PCINT2_vect, ISR_ALIASOF(PCINT0_vect));

void startCounting(uint8_t side, void (*onEdge)()) {
  const Wheel &wheel = WHEELS[side];
  if (wheel.a == NONE) return;
  pinMode(wheel.a, INPUT_PULLUP);
  if (wheel.b != NONE) pinMode(wheel.b, INPUT_PULLUP);
  levels[side] = digitalRead(wheel.a);
  if (digitalPinToInterrupt(wheel.a) != NOT_AN_INTERRUPT) {
    attachInterrupt(digitalPinToInterrupt(wheel.a), onEdge, CHANGE);
  } else if (digitalPinToPCICR(wheel.a)) {
    *digitalPinToPCMSK(wheel.a) |= bit(digitalPinToPCMSKbit(wheel.a));
    PCICR |= bit(digitalPinToPCICRbit(wheel.a));
  }
}

void put(uint8_t pin, int duty) {
  if (pin != NONE) analogWrite(pin, duty);
}

// By the clock, since counting would stretch a delay.
void pulse(uint8_t pin, unsigned int us) {
  pinMode(pin, OUTPUT);
  const unsigned long start = micros();
  digitalWrite(pin, HIGH);
  while (micros() - start < us) continue;
  digitalWrite(pin, LOW);
}

// The shield's shift register holds each motor's way.
void setShield(uint8_t terminal, int command) {
  const uint8_t CLOCK = 4, ENABLE = 7, DATA = 8, LATCH = 12;
  const uint8_t BITS[4][2] = {{2, 3}, {1, 4}, {5, 7}, {0, 6}};
  static uint8_t state;
  bitWrite(state, BITS[terminal - 1][0], (command > 0));
  bitWrite(state, BITS[terminal - 1][1], (command < 0));
  put(LATCH, 0);
  put(CLOCK, 0);
  put(DATA, 0);
  shiftOut(DATA, CLOCK, MSBFIRST, state);
  put(LATCH, 255);
  put(ENABLE, 0);
}

void drive(uint8_t side, int command) {
  const Wheel &wheel = WHEELS[side];
  if (command != 0) ways[side] = command > 0 ? 1 : -1;
  if (wheel.reversed) command = -command;
  const uint8_t on = command < 0 ? wheel.backward : wheel.forward;
  const uint8_t off = command < 0 ? wheel.forward : wheel.backward;
  put(wheel.standby, 255);
  if (wheel.terminal != 0) setShield(wheel.terminal, command);
  if (wheel.servo != NONE) {
    pulse(wheel.servo, map(command, -255, 255, 1000, 2000));
  } else if (wheel.pwm != NONE) {
    put(off, 0);
    put(on, command != 0 ? 255 : 0);
    put(wheel.pwm, abs(command));
  } else if (command == 0 || digitalPinHasPWM(on)) {
    put(off, 0);
    put(on, abs(command));
  } else {
    put(on, 255);
    put(off, 255 - abs(command));
  }
}

// Timed sensors are charged together, and each then drains at its own pace.
void readEyes(unsigned int *readings) {
  bool isDraining = false;
  for (uint8_t i = 0; i < EYE_COUNT; i++) {
    const Eye &eye = EYES[i];
    if (eye.signal == ANALOG_SIGNAL) readings[i] = analogRead(eye.pin);
    if (eye.signal == DIGITAL_SIGNAL) readings[i] = digitalRead(eye.pin);
    if (eye.signal != RC_SIGNAL) continue;
    put(eye.pin, 255);
    readings[i] = LONGEST_DISCHARGE_US;
    isDraining = true;
  }
  delayMicroseconds(10);
  const unsigned long start = micros();
  for (uint8_t i = 0; i < EYE_COUNT; i++) {
    if (EYES[i].signal == RC_SIGNAL) pinMode(EYES[i].pin, INPUT);
  }
  for (unsigned int us = 0; isDraining && us < LONGEST_DISCHARGE_US; us = micros() - start) {
    isDraining = false;
    for (uint8_t i = 0; i < EYE_COUNT; i++) {
      if (EYES[i].signal != RC_SIGNAL || readings[i] < LONGEST_DISCHARGE_US) continue;
      if (digitalRead(EYES[i].pin)) isDraining = true;
      else readings[i] = us;
    }
  }
}

void print(const char *name, long value) {
  Serial.print(name);
  Serial.print(':');
  Serial.print(value);
  Serial.print(' ');
}

void step(int left, int right) {
  noInterrupts();
  const long l = counts[0], r = counts[1];
  interrupts();
  const unsigned long now = millis();
  drive(0, left);
  drive(1, right);
  unsigned int readings[EYE_COUNT + 1];
  readEyes(readings);
  print("t", now);
  print("ml", left);
  print("mr", right);
  if (WHEELS[0].a != NONE && WHEELS[1].a != NONE) {
    print("l", l);
    print("r", r);
  }
  for (uint8_t i = 0; i < EYE_COUNT; i++) print(EYES[i].name, readings[i]);
  Serial.println();
  while (millis() - now < LINE_MS) delay(1);
}

void setup() {
  Serial.begin(115200);
  startCounting(0, [] { count(0); });
  startCounting(1, [] { count(1); });
  delay(3000);  // to take your hand away

  Stage last = STAGES[0];
  for (const Stage &stage : STAGES) {
    const Stage from = stage.ramps ? last : stage;
    const unsigned long start = millis();
    for (long ms = 0; ms < stage.ms; ms = millis() - start) {
      step(map(ms, 0, stage.ms, from.left, stage.left), map(ms, 0, stage.ms, from.right, stage.right));
    }
    last = stage;
  }
  Serial.println("done:1");
}

void loop() {}
