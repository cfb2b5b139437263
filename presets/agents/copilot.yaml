id: copilot
name: Copilot CLI
verified: asking
detect: copilot
signIn: copilot login
desk: [copilot, --resume, "{session}"]
settingsFiles: [.github/copilot, .github/mcp.json]
acp:
  command: copilot
  args: [--acp, --no-auto-update]
  package: "@github/copilot@1.0.102"
  asksPermission: true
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
    - ~/.copilot/permissions-config.json
    - $COPILOT_HOME/hooks
    - $COPILOT_HOME/permissions-config.json
