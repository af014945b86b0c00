# The virtual bench's phone, and an example of a profile of your own.
version: 1
base: android-gestures

apps:
  com.example.shop: Shop
  com.example.app: Account
  com.example.notes: Notes
  com.example.weather: Weather
  com.example.browser: Browser
browsers: [com.example.browser]
