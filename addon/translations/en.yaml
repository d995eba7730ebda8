configuration:
  engine:
    name: Engine
    description: >-
      "fused" is the more accurate, and knows members by name. "two_step" is lighter, and gives no
      names. Changing the engine loses no member.
  caution:
    name: Caution
    description: >-
      How sure a class, an adult or a name must be. "strict" says "uncertain" more often, and calls a
      child an adult less often.
  speaker_model:
    name: Speaker model
    description: >-
      Knows members far better on other days and in conversation. Turn it off to save memory and
      processor time. Turning it on or off loses no member.
  learning:
    name: Learning
    description: >-
      Keeps up with each member's voice: in other rooms, with a cold and as children grow. It stores
      voice prints, and no audio.
  log_level:
    name: Log level
    description: >-
      "info" logs one line for each verdict, with its room and member. "warning" logs only problems.
      No level logs audio.
network:
  10650/tcp: >-
    Only for microphones that run "voice-presence send" on another machine. Home Assistant does not
    need it.
