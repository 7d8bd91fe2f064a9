#include "Pins.h"

#include <util/atomic.h>

namespace pins {

const uint16_t ARROW_MS = 500;

static volatile int32_t ticks[2];
static volatile int8_t pressedKey = crabbot::NO_KEY;
static uint32_t arrowOffMs;

template <uint8_t side>
static void countTick() {
  ticks[side] += digitalRead(ENCODER_A[side]) != digitalRead(ENCODER_B[side]) ? 1 : -1;
}

// A Sony frame is a 2.4 ms burst and then bits, lowest first: 1.2 ms for a one, 0.6 ms for a zero.
// Its first seven bits are the key: 0 to 8 for the digits 1 to 9, and 9 for the digit 0.
static void onBurst(uint32_t burstMicros, uint32_t nowMs) {
  const uint8_t KEY_BITS = 7;
  // A held key repeats every 45 ms, and must not answer the next question too.
  const uint8_t RELEASED_MS = 150;
  static uint8_t bits = KEY_BITS, code;
  static uint32_t lastFrameMs = -uint32_t(RELEASED_MS);

  if (burstMicros > 1800) {
    bits = code = 0;
  } else if (bits < KEY_BITS) {
    if (burstMicros > 900) code |= 1 << bits;
    if (++bits < KEY_BITS) return;
    if (code <= 9 && nowMs - lastFrameMs >= RELEASED_MS) pressedKey = (code + 1) % 10;
    lastFrameMs = nowMs;
  }
}

// The receiver pulls its pin low during a burst.
ISR(PCINT0_vect) {
  static uint32_t fellMicros;
  if (digitalRead(REMOTE) == LOW) {
    fellMicros = micros();
  } else {
    onBurst(micros() - fellMicros, millis());
  }
}

void begin() {
  for (uint8_t side = 0; side < 2; side++) {
    pinMode(MOTOR_PWM[side], OUTPUT);
    pinMode(MOTOR_REVERSE[side], OUTPUT);
    pinMode(ENCODER_A[side], INPUT_PULLUP);
    pinMode(ENCODER_B[side], INPUT_PULLUP);
  }
  pinMode(ARROW, OUTPUT);
  pinMode(ASKING, OUTPUT);
  pinMode(REMOTE, INPUT_PULLUP);
  attachInterrupt(digitalPinToInterrupt(ENCODER_A[0]), countTick<0>, CHANGE);
  attachInterrupt(digitalPinToInterrupt(ENCODER_A[1]), countTick<1>, CHANGE);
  PCMSK0 |= bit(digitalPinToPCMSKbit(REMOTE));
  PCICR |= bit(PCIE0);
}

void read(crabbot::Sensors &sensors) {
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    sensors.ticks[0] = ticks[0];
    sensors.ticks[1] = ticks[1];
    if (pressedKey != crabbot::NO_KEY) sensors.key = pressedKey;
    pressedKey = crabbot::NO_KEY;
  }
  sensors.light[0] = analogRead(LIGHT[0]);
  sensors.light[1] = analogRead(LIGHT[1]);
}

void write(const Commands &commands) {
  for (uint8_t side = 0; side < 2; side++) {
    digitalWrite(MOTOR_REVERSE[side], commands.motors[side] < 0);
    analogWrite(MOTOR_PWM[side], abs(commands.motors[side]));
  }
  if (commands.shoot) arrowOffMs = millis() + ARROW_MS;
  digitalWrite(ARROW, millis() < arrowOffMs);
  digitalWrite(ASKING, commands.waitsForKey);
}

void rest() {
  arrowOffMs = 0;
  write(Commands());
}

}  // namespace pins
