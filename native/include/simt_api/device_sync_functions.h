// A part of the SIMT API, all of which comes in one piece here.
#pragma once

#include "simt_api/asc_simt.h"
