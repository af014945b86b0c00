# A rotary delta, of Tapster's kind, which presses with its own height. Measure
# your links to a tenth of a millimetre: an error bends the plane of the tip.
version: 1

rig:
  device: bench-3

machine:
  kind: delta
  travel_mm: [220, 280] # room to park the head and its rods clear of the camera's view
  rotary:
    steps_per_deg: 80 # 16 microsteps and a 9:1 reduction
  delta:
    base_mm: 110
    effector_mm: 10
    arm_mm: 100
    rod_mm: 290
    shoulder_mm: 240
    range_deg: [-75, 45]

stylus:
  kind: z
  glass_mm: 8

board:
  port: /dev/ttyUSB0

camera:
  source: /dev/video0
