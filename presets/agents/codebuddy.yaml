id: codebuddy
name: CodeBuddy
verified: asking
detect: codebuddy
signIn: codebuddy
settingsFiles: [.codebuddy, .mcp.json, mcp.json]
restrictions:
  files: [.codebuddy/settings.json, .codebuddy/settings.local.json, ~/.codebuddy/settings.json]
  deny: [permissions.deny]
  ask: [permissions.ask]
phoneNote: true
acp:
  command: codebuddy
  # An allow rule or a hook in any settings file, the user's too, would skip the card.
  args:
    - --acp
    - --permission-mode=default
    - --setting-sources=none
    - --strict-mcp-config
    - --settings
    # "*" does not cover the tools and commands that CodeBuddy considers reads, so they are named too.
    - { disableAllHooks: true, permissions: { ask: ["*", Read, Grep, Bash], deny: ["{deny}"] } }
  package: "@tencent-ai/codebuddy-code@2.192.0"
  asksPermission: true
  modes: [default]
  # Once a process has opened a second session, a prompt in the first never gets an answer.
  oneSession: true
  importsFrom:
    - CODEBUDDY.md
    - CODEBUDDY.mdc
    - CODEBUDDY.local.md
    - CODEBUDDY.local.mdc
    - AGENTS.md
    - AGENTS.mdc
    - .codebuddy/CODEBUDDY.md
    - .codebuddy/rules
