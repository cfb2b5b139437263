# The adapter is not by Amp's makers.
id: amp
name: Amp
verified: docs
detect: amp
settingsFiles: [.amp]
acp:
  command: amp-acp
