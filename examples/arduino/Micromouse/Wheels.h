// Two motors with encoders, each held to its speed.
#pragma once

const float MM_PER_TICK = 32 * PI / 180;  // both edges of one channel
const float TRACK_MM = 72;
const unsigned long BEAT_US = 10000;

const int ACCELERATION = 2200;    // mm/s each second; much more, and the tyres slip
const float POWER_PER_SPEED = 0.22;
const float GAIN = 0.3;           // power, for each mm/s too slow
const float CATCH_UP_GAIN = 5;    // and for each mm behind

struct Wheel {
  byte pwm, forward, backward, encoderA, encoderB;
  volatile int ticks;
  float speed, behindMm;
};

struct Motion {
  float mm, radians;
};

Wheel leftWheel = {9, 7, 8, 2, 4};
Wheel rightWheel = {10, 11, 12, 3, 5};
unsigned long beatAt = 0;

void count(Wheel &wheel) {
  wheel.ticks += digitalRead(wheel.encoderA) != digitalRead(wheel.encoderB) ? 1 : -1;
}

void setUp(Wheel &wheel, void (*onEdge)()) {
  pinMode(wheel.pwm, OUTPUT);
  pinMode(wheel.forward, OUTPUT);
  pinMode(wheel.backward, OUTPUT);
  attachInterrupt(digitalPinToInterrupt(wheel.encoderA), onEdge, CHANGE);
}

void setUpWheels() {
  setUp(leftWheel, [] { count(leftWheel); });
  setUp(rightWheel, [] { count(rightWheel); });
}

// Returns the mm that it has rolled since the last beat.
float runWheel(Wheel &wheel, float speed, float seconds) {
  noInterrupts();
  int ticks = wheel.ticks;
  wheel.ticks = 0;
  interrupts();
  float most = ACCELERATION * seconds;
  wheel.speed = constrain(speed, wheel.speed - most, wheel.speed + most);
  float mm = ticks * MM_PER_TICK, shortfall = wheel.speed - mm / seconds;
  wheel.behindMm = constrain(wheel.behindMm + shortfall * seconds, -25, 25);
  int power = POWER_PER_SPEED * wheel.speed + GAIN * shortfall + CATCH_UP_GAIN * wheel.behindMm;
  digitalWrite(wheel.forward, power >= 0);
  digitalWrite(wheel.backward, power < 0);
  analogWrite(wheel.pwm, min(abs(power), 255));
  return mm;
}

float speedNow() {
  return (leftWheel.speed + rightWheel.speed) / 2;
}

// Waits for the next beat.
Motion runWheels(float speed, float turning) {
  unsigned long spent = micros() - beatAt;
  if (spent < BEAT_US) delayMicroseconds(BEAT_US - spent);
  float seconds = constrain(spent, BEAT_US, 3 * BEAT_US) / 1e6;
  beatAt = micros();

  // Some grip is kept for steering.
  float most = ACCELERATION * seconds * 0.8;
  speed = constrain(speed, speedNow() - most, speedNow() + most);
  float left = runWheel(leftWheel, speed - turning * TRACK_MM / 2, seconds);
  float right = runWheel(rightWheel, speed + turning * TRACK_MM / 2, seconds);
  return {(left + right) / 2, (right - left) / TRACK_MM};
}
