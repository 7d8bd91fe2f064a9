// Four Sharp GP2Y0A51 rangers.
#pragma once

struct Ranger {
  byte pin;
  byte outMm;  // from the middle of the axle, the way that it looks
};

const Ranger LEFT_SIDE = {A0, 15};
const Ranger FRONT_LEFT = {A1, 22};
const Ranger FRONT_RIGHT = {A2, 22};
const Ranger RIGHT_SIDE = {A3, 15};
const int SIDE_RANGERS_AHEAD_MM = 30;
const float RANGER_LAG = 0.012;  // seconds

// From the middle of the axle. The formula is fitted to the data sheet's curve, from 30 to 150 mm.
float rangeMm(Ranger ranger) {
  float volts = max(analogRead(ranger.pin) * 5.0 / 1023, 0.05);
  return 63.7 / volts - 8.7 + ranger.outMm;
}
