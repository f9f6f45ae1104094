#include "rows.h"

int count_of(long size) { return static_cast<int>(size); }
