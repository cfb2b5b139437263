id: codebuddy
name: CodeBuddy
verified: asking
detect: codebuddy
signIn: codebuddy
settingsFiles: [.codebuddy]
acp:
  command: codebuddy
  # An allow rule or a hook in any settings file, the user's too, would skip the card.
  args:
    - --acp
    - --permission-mode=default
    - --setting-sources=none
    - --strict-mcp-config
    - '--settings={"disableAllHooks": true, "permissions": {"ask": ["*"]}}'
  package: "@tencent-ai/codebuddy-code@2.192.0"
  asksPermission: true
  modes: [default]
