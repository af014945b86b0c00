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
  device: phone # the phone's id in the API

machine:
  kind: cartesian # or corexy, delta, scara
  homing: switches # or none: the camera finds the head of a gantry that has no Z axis
  travel_mm: [220, 140] # X and Y of the box that the stylus works in
  margin_mm: 1 # kept clear at each end; also the pull-off after homing
  # Each X and Y motor of a cartesian or corexy machine.
  speed_mm_s: 300
  accel_mm_s2: 5000
  steps_per_mm: 80
  # For the native board; GRBL keeps these in $23 and $3. Each lists pins, such as "xz".
  home_low: "" # the switch is at the low end of the joint's range
  reverse: "" # the motor turns the wrong way
  z: # the Z axis of a z stylus, except on a delta; its switch is at the top
    travel_mm: 20
    speed_mm_s: 300
    accel_mm_s2: 5000
    steps_per_mm: 80
  rotary: # each turning joint of a delta or scara
    margin_deg: 1 # kept clear at each end; also the pull-off after homing
    speed_deg_s: 300
    accel_deg_s2: 5000
    steps_per_deg: 80 # 16 microsteps and a 9:1 reduction
  delta: # hangs over the middle of the box; the X arm points to +Y, then Y and Z anticlockwise
    base_mm: 110 # from the middle to a shoulder's axis
    effector_mm: 10 # from the tip's axis to a pair of rods
    arm_mm: 100
    rod_mm: 290
    shoulder_mm: 240 # the shoulders' height, less the tip's length below the rods' ends
    range_deg: [-75, 45] # upwards from level; the switch is at the top
  scara:
    shoulder_mm: [110, 240] # its place, in the box's coordinates
    upper_mm: 150
    fore_mm: 150
    shoulder_deg: [-95, 25] # anticlockwise from +X
    elbow_deg: [-150, -45] # anticlockwise from straight; both on one side of 0

stylus:
  kind: solenoid # or servo, or z: the machine's own height
  press_ms: 15 # from switching on to touching the glass; not for z
  lift_ms: 15 # from switching off to being clear; a spring or servo may need 300; not for z
  hold_ms: 40 # the least time on the glass for a tap
  max_hold_ms: 15000 # a longer contact is refused
  sensor: true # a contact sensor is wired to the probe input, or to gpio.sensor
  power: 1000 # 1000 is a solenoid fully on; for a servo on GRBL, the S value of its down position
  hold_power: 0 # a lower power for long contacts, to spare a solenoid; 0 keeps power
  strike_ms: 50 # native board: the time at power before hold_power takes over
  duty_percent: 40 # native board: the share of the time that a solenoid can bear at full power
  servo_up_us: 1000 # native board: the pulse widths of a servo
  servo_down_us: 2000
  # For a z stylus, and for any stylus on a delta. Calibration measures the glass again.
  glass_mm: 8 # the height of the glass at the middle of the box
  glass_slope: [0, 0] # its rise for each mm along X and along Y
  hover_mm: 2 # the tip travels this far above it
  overtravel_mm: 0.8 # a z stylus presses this far below it, and never further

board:
  kind: grbl # GRBL 1.1, grblHAL or FluidNC; or native, robothand's own firmware
  port: /dev/ttyUSB0 # a name under /dev/serial/by-path survives replugging
  baud: 115200
  write_settings: false # GRBL: true lets the rig correct the board's stored settings
  laser_mode: false # GRBL: true needs $32=1, and lets a solenoid or servo fling

gpio: # the host's own pins by name, such as GPIO17; empty means not fitted
  stop: "" # a normally closed switch to ground
  sensor: "" # the contact sensor, in place of the board's probe input
  light: ""
  power: "" # actuators for the phone's buttons, on when high
  volume_up: ""
  volume_down: ""
  max_press_ms: 12000 # a longer press of a button is refused

camera:
  source: /dev/video0 # a V4L2 device, or an http, https or rtsp URL
  width: 1920
  height: 1080
  fps: 30

phone:
  profile: android-gestures # or android-buttons, ios, or a .yaml file of your own, beside this one
  languages: eng # to read, by Tesseract's names, such as eng+deu; each adds to the reading time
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
  listen: 127.0.0.1:7420 # REST and MCP
  database: "" # postgres://USER@HOST/NAME, which several ledgers can share; empty is SQLite in data_dir

tls: # PEM files
  cert: "" # with key, puts the API and the embedded broker behind TLS
  key: ""
  ca: "" # trusted for broker.url and ROBOTHAND_URL, in place of the system's authorities

pictures: # of the screen before and after each action, kept by the rig
  keep_hours: 72
  keep_mb: 500 # the oldest go first; 0 takes none
  after_secrets: false # true goes on taking them after typing, when the screen may still show the text
