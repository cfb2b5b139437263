# It asks before an edit, but runs some commands that write, such as `touch`, unasked.
id: grok
name: Grok Build
verified: handshake
detect: grok
signIn: grok login
settingsFiles: [.grok]
phoneNote: true
acp:
  command: grok
  args: [--permission-mode, default, agent, --no-leader, stdio]
  package: "@xai-official/grok@1.0.41"
