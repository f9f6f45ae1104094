#pragma once

struct ShiftTiling {
  int count;
  int amount;
};
