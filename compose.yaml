# The add-on without Supervisor. See docs/guide/install.md.
services:
  voice-presence:
    build: addon
    command: ["--engine", "fused", "--caution", "normal", "--log-level", "info"]
    ports:
      - 127.0.0.1:10650:10650 # Wyoming, for the integration and microphones
      - 127.0.0.1:8099:8099 # the page
    volumes:
      - data:/data
    restart: unless-stopped
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
