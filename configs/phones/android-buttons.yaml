# Android with three buttons at the bottom, Back on the left. Samsung has Back on the right.
version: 1
base: android-gestures

steps:
  back: [{tap: [0.24, 0.975]}]
  home: [{tap: [0.5, 0.975]}]
  recents: [{tap: [0.76, 0.975]}]
