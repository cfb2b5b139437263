# It asks in a new session, but not reliably in a resumed one, and a repository's .factory/ switches that off.
id: droid
name: Factory Droid
verified: handshake
detect: droid
signIn: droid
settingsFiles: [.factory]
phoneNote: true
acp:
  command: droid
  args: [exec, --output-format, acp]
  package: droid@0.215.0
  modes: [normal]
