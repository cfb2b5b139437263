# The adapter is not by Amp's makers.
id: amp
name: Amp
verified: docs
detect: amp
settingsFiles: [.amp]
phoneNote: true
acp:
  command: amp-acp
