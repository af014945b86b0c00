# Android with gesture navigation, and the wording of Google's own phones.
# docs/actions.md explains the steps. Places are shares of the screen's width and height.
version: 1
platform: android

apps:
  com.android.settings: Settings
  com.android.chrome: Chrome
  com.android.vending: Play Store
  com.google.android.apps.maps: Maps
  com.google.android.apps.messaging: Messages
  com.google.android.apps.nbu.files: Files
  com.google.android.apps.photos: Photos
  com.google.android.calendar: Calendar
  com.google.android.deskclock: Clock
  com.google.android.gm: Gmail
  com.google.android.youtube: YouTube
  org.mozilla.firefox: Firefox
browsers: [com.android.chrome, org.mozilla.firefox]

symbols: '!"#$%&''()*+,-./:;<=>?@[\]^_`{|}~£¢€¥°'
pin_pad_words: [Emergency]
pin_rejected_words: [Wrong, Incorrect, Try again]

steps:
  back: [{swipe: [0.012, 0.45, 0.4, 0.45], ms: 200}]
  home: [{swipe: [0.5, 0.992, 0.5, 0.55], ms: 200}]
  recents: [{swipe: [0.5, 0.992, 0.5, 0.62], ms: 1000}]
  notifications: [{swipe: [0.3, 0.008, 0.3, 0.55], ms: 300}]
  wake: [{double_tap: [0.5, 0.3]}]
  show_pin_pad: [{swipe: [0.5, 0.8, 0.5, 0.3], ms: 300}]
  # Tried in turn, until the app's label shows.
  find_app:
    - {do: home, repeat: 2}
    - {swipe: [0.85, 0.3, 0.15, 0.3], ms: 250, repeat: 8}
    - {swipe: [0.5, 0.8, 0.5, 0.35], ms: 800, repeat: 10}
  open_app: [{app: tap}]
  open_url: [{app: tap}, {address_bar: top}]
  app_info: [{app: hold}, {tap_text: [App info]}]
  close_app:
    - {do: app_info}
    - {tap_text: [Force stop], optional: true} # greyed out when the app is not running
    - {tap_text: [OK, Force stop], after: Cancel, optional: true}
    - {do: home}
  clear_app:
    - {do: app_info}
    - {tap_text: [Storage & cache, Storage and cache, Storage]}
    - {tap_text: [Clear storage, Clear data]}
    - {tap_text: [Delete, OK], after: Cancel}
    - {do: home}

keys:
  escape: [{do: back}]
  page_down: [{swipe: [0.5, 0.6, 0.5, 0.2], ms: 700}]
  page_up: [{swipe: [0.5, 0.2, 0.5, 0.6], ms: 700}]
