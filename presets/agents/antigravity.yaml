id: antigravity
name: Antigravity
verified: docs
detect: agy_acp_server.par
phoneNote: true
acp:
  command: agy_acp_server.par
  args: [--uid=]
