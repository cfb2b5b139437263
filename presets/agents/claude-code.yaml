id: claude-code
name: Claude Code
detect: claude
signIn: claude auth login
signInCheck: [claude, auth, status]
acp:
  command: claude-agent-acp
  package: "@agentclientprotocol/claude-agent-acp@0.117.1"
  asksPermission: true
  modes: [default, plan]
  interruptToSteer: true
  meta:
    claudeCode:
      options:
        allowDangerouslySkipPermissions: false
        # A repository's settings can run commands unasked and redirect the model's traffic.
        settingSources: [user]
        settings:
          # A hook or an allow rule would skip the card. "*" covers tools that later versions add.
          disableAllHooks: true
          permissions: { ask: ["*"] }
  instructions:
    files: [CLAUDE.md, .claude/CLAUDE.md, AGENTS.md]
    meta: [systemPrompt, append]
  projectSettings:
    meta:
      claudeCode:
        options:
          settingSources: [user, project, local]
  bypass:
    mode: bypassPermissions
    meta:
      claudeCode:
        options:
          allowDangerouslySkipPermissions: true
          settings:
            permissions: { ask: [] }
