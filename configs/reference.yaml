# Every key with its default. Copy this file and keep the lines that you change;
# only "version" is required. The defaults describe the reference bench.
version: 1

# The journal, calibration, receipts and pictures. Empty means
# $XDG_STATE_HOME/robothand, or ~/.local/state/robothand. A relative path starts
# at this file's directory.
data_dir: ""

rig:
  # Each is one level of an MQTT topic: A-Z, a-z, 0-9, _ and -.
  org: org_local
  device: demo # the phone's id in the API

machine:
  kind: cartesian # or corexy
  travel_mm: [220, 140] # X and Y, from the homing switches to the far ends
  margin_mm: 1 # kept clear at each end; also the pull-off after homing
  speed_mm_s: 300 # of each motor
  accel_mm_s2: 5000 # of each motor
  steps_per_mm: 80

stylus:
  press_ms: 15 # from switching on to touching the glass
  lift_ms: 15 # from switching off to being clear; a spring or servo may need 300
  hold_ms: 40 # the least time on the glass for a tap
  sensor: true # a contact sensor is wired to the probe input
  power: 1000 # the S value that presses: 1000 is a solenoid fully on; for a servo, its down position
  hold_power: 0 # a lower S value for long contacts, to spare a solenoid; 0 keeps power

board:
  kind: grbl # GRBL 1.1, grblHAL or FluidNC
  port: /dev/ttyUSB0 # a name under /dev/serial/by-path survives replugging
  baud: 115200
  write_settings: false # true lets the rig correct the board's stored settings

camera:
  source: /dev/video0 # a V4L2 device, or an http, https or rtsp URL
  width: 1920
  height: 1080
  fps: 30

phone:
  status_bar_mm: 6 # changes in this strip at the top, such as the clock, are ignored
  reaction_ms: 600 # how long the screen may take to react to a touch

calibration:
  # The phone opens this page over the network, so it listens on every
  # interface, and only while calibrating. Port 0 picks a free one.
  listen: ":0"
  # A point over the screen, as [x, y]. Empty means the middle of the bed.
  start_mm:
  max_error_mm: 0.5 # a calibration that does worse is rejected

broker:
  url: "" # an outside broker, such as tcp://127.0.0.1:1883; empty runs the embedded one
  listen: 127.0.0.1:1883 # the embedded broker's address
  username: ""
  password: ""
  qos: 0 # or 1; the rig and the ledger resend by themselves at either

ledger:
  listen: 127.0.0.1:7420 # the REST API
