id: cline
name: Cline
verified: asking
detect: cline
signIn: cline auth
settingsFiles: [.cline]
acp:
  command: cline
  args: [--acp, --auto-approve, "false"]
  package: cline@3.0.76
  asksPermission: true
  modes: [act]
  env:
    # Otherwise a shared daemon, outside containment, may run the session.
    CLINE_SESSION_BACKEND_MODE: local
  # A repository's hooks and plugins always run.
  overriddenBy: [.cline, .clinerules/hooks, .clinerules/plugins, .agents/plugins]
