id: auggie
name: Auggie
verified: handshake
detect: auggie
signIn: auggie login
settingsFiles: [.augment]
phoneNote: true
acp:
  command: auggie
  args: [--acp]
  package: "@augmentcode/auggie@0.36.0"
