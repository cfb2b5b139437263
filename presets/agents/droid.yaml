id: droid
name: Factory Droid
verified: asking
detect: droid
signIn: droid
acp:
  command: droid
  args: [exec, --output-format, acp]
  package: droid@0.215.0
  asksPermission: true
  modes: [normal]
  # A repository's hooks, allow list and MCP servers always apply.
  overriddenBy: [.factory]
