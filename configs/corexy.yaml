# A CoreXY plotter with a solenoid stylus. The board's firmware must itself be
# built or configured for CoreXY: see docs/grbl.md.
version: 1

rig:
  device: bench-2

machine:
  kind: corexy
  travel_mm: [220, 140]
  # Limits of each motor. On a diagonal, one motor covers both X and Y.
  speed_mm_s: 300
  accel_mm_s2: 5000

board:
  port: /dev/ttyUSB0

camera:
  source: /dev/video0
