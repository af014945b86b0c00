# A belt-driven gantry with a solenoid stylus and a contact sensor, on an
# Arduino Uno with a CNC shield. reference.yaml explains every key.
version: 1

rig:
  device: bench-1

machine:
  kind: cartesian
  travel_mm: [220, 140]
  steps_per_mm: 80 # GT2 belt, 20-tooth pulley, 16 microsteps

stylus:
  sensor: true
  hold_power: 600

board:
  port: /dev/ttyUSB0

camera:
  source: /dev/video0
