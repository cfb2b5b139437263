id: copilot
name: Copilot CLI
verified: asking
detect: copilot
signIn: copilot login
desk: [copilot, --resume, "{session}"]
settingsFiles:
  [.github/copilot, .github/agents, .github/mcp.json, .github/lsp.json, .github/allowed_models.txt, .mcp.json]
phoneNote: true
acp:
  command: copilot
  # It never asks to read a file of the workspace, so credentials are refused outright.
  args:
    - --acp
    - --no-auto-update
    - --deny-tool=read(./**/{credential})
    - --deny-tool=read(./**/{credential}/**)
  package: "@github/copilot@1.0.102"
  asksPermission: true
  # Its search tool ignores those refusals.
  readsCredentials: true
  importsFrom: [AGENTS.md, CLAUDE.md, .claude/CLAUDE.md, .claude/rules, .github/copilot-instructions.md]
  modes: ["https://agentclientprotocol.com/protocol/session-modes#agent"]
  env: { COPILOT_ALLOW_ALL: "false" }
  # A repository's hooks run, and can allow any tool, even in a folder that is not trusted.
  overriddenBy:
    - .github/hooks
    - .github/copilot
    - .github/extensions
    - .github/mcp.json
    - .github/lsp.json
    - .mcp.json
    - .claude/settings.json
    - .claude/settings.local.json
    - ~/.copilot/hooks
    - ~/.copilot/settings.json#hooks
    - ~/.copilot/config.json#hooks
    - ~/.copilot/permissions-config.json
    - $COPILOT_HOME/hooks
    - $COPILOT_HOME/settings.json#hooks
    - $COPILOT_HOME/config.json#hooks
    - $COPILOT_HOME/permissions-config.json
