# An iPhone with no Home button. It has no way to clear an app's data but to delete the app.
version: 1
platform: ios

apps:
  com.apple.Preferences: Settings
  com.apple.AppStore: App Store
  com.apple.Maps: Maps
  com.apple.mobilecal: Calendar
  com.apple.mobilenotes: Notes
  com.apple.mobileslideshow: Photos
  # The dock shows no labels: move these to a page of the Home Screen.
  com.apple.mobilemail: Mail
  com.apple.mobilesafari: Safari
  com.apple.MobileSMS: Messages
browsers: [com.apple.mobilesafari]

symbols: '!"#$%&''()*+,-./:;<=>?@[\]^_{|}~£€¥'
pin_pad_words: [Emergency]
pin_rejected_words: [Unavailable, Try again]

steps:
  back: [{swipe: [0.012, 0.45, 0.7, 0.45], ms: 250}]
  home: [{swipe: [0.5, 0.992, 0.5, 0.55], ms: 200}]
  recents: [{swipe: [0.5, 0.992, 0.5, 0.62], ms: 1000}]
  notifications: [{swipe: [0.2, 0.008, 0.2, 0.7], ms: 300}]
  wake: [{tap: [0.5, 0.45]}]
  show_pin_pad: [{do: home}]
  find_app:
    - {do: home, repeat: 2}
    - {swipe: [0.85, 0.8, 0.15, 0.8], ms: 250, repeat: 15}
  open_app: [{app: tap}]
  open_url: [{app: tap}, {address_bar: bottom}]
  close_app:
    - {app: tap}
    - {do: recents}
    - {swipe: [0.8, 0.6, 0.8, 0.1], ms: 200}
    - {do: home}

keys:
  page_down: [{swipe: [0.5, 0.6, 0.5, 0.2], ms: 700}]
  page_up: [{swipe: [0.5, 0.2, 0.5, 0.6], ms: 700}]
