// With CANN this gives <<<>>> its meaning in cpu mode. The emulator's launches need no header.
#pragma once
