# A two-link SCARA with a solenoid stylus, standing beyond the phone's long side.
# The elbow's motor rides on the upper arm, so its angle is relative to that arm.
version: 1

rig:
  device: bench-4

machine:
  kind: scara
  travel_mm: [220, 140]
  rotary:
    steps_per_deg: 80 # 16 microsteps and a 9:1 reduction
  scara:
    shoulder_mm: [110, 240]
    upper_mm: 150
    fore_mm: 150
    shoulder_deg: [-95, 25]
    elbow_deg: [-150, -45]

stylus:
  hold_power: 600

board:
  port: /dev/ttyUSB0

camera:
  source: /dev/video0
