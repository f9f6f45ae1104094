// The device compiler knows the types of SIMT code without this header.
#pragma once
