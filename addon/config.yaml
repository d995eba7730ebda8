name: Voice Presence
version: 0.2.0
slug: voice_presence
description: Tells man, woman, child and household members apart by voice
url: https://github.com/OWNER/voice-presence
arch:
  - aarch64
  - amd64
homeassistant: 2026.10.0
# Before Home Assistant, so that the first command after a reboot has a verdict.
startup: services
discovery:
  - voice_presence
# This notices a closed port. The image's health check also notices a hang.
watchdog: tcp://[HOST]:[PORT:10650]
ingress: true
ingress_port: 8099
ingress_stream: true
panel_icon: mdi:account-voice
# Closed, until a user opens it for a remote microphone.
ports:
  10650/tcp: null
options:
  engine: fused
  caution: normal
  speaker_model: true
  learning: true
  log_level: info
schema:
  engine: list(fused|two_step)
  caution: list(relaxed|normal|strict)
  speaker_model: bool
  learning: bool
  log_level: list(debug|info|warning|error)
