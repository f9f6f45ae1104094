// Marks what a library built from opbase's sources exports.
#pragma once

#define OPBASE_API __attribute__((visibility("default")))
