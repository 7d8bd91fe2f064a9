// The wiring, and all the code that touches it. Pairs are left, then right.

#pragma once

#include <Crabbot.h>

#include "Mission.h"

namespace pins {

// A motor driver with a speed and a direction input for each motor, such as two DRV8838s.
const uint8_t MOTOR_PWM[2] = {9, 10};
const uint8_t MOTOR_REVERSE[2] = {7, 8};

// Quadrature encoders. Each edge of A is a tick, forward if B then differs from A.
const uint8_t ENCODER_A[2] = {2, 3};
const uint8_t ENCODER_B[2] = {4, 5};

// Reflectance sensors whose voltage rises over white.
const uint8_t LIGHT[2] = {A0, A1};

// A 38 or 40 kHz infrared receiver, for the digit keys of a Sony television remote.
// It must be one of pins 8 to 13, which share an interrupt.
const uint8_t REMOTE = 11;

// High for half a second at a shot: a buzzer, a lamp or a catapult.
const uint8_t ARROW = 12;

// Lit while the robot waits for a key.
const uint8_t ASKING = LED_BUILTIN;

void begin();
void read(crabbot::Sensors &sensors);
void write(const Commands &commands);

// Turns every output off.
void rest();

}  // namespace pins
