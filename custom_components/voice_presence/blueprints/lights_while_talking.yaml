blueprint:
  name: Lights that stay on while people talk
  description: >-
    Turns lights on when a room becomes occupied, and off when it has been both still and silent for
    a while. The room's settings in Voice Presence say how long that is.
  domain: automation
  homeassistant:
    min_version: 2026.10.0
  input:
    occupancy:
      name: Room's occupancy
      selector:
        entity:
          filter:
            integration: voice_presence
            domain: binary_sensor
            device_class: occupancy
    lights:
      name: Lights
      selector:
        target:
          entity:
            domain: light
    only_after_sunset:
      name: Only after sunset
      description: Leave the lights off by day. They are turned off at any time.
      default: false
      selector:
        boolean:

mode: queued

triggers:
  # Not from unavailable: a reload must not turn on a light that somebody turned off.
  - trigger: state
    id: occupied
    entity_id: !input occupancy
    from: "off"
    to: "on"
  - trigger: state
    id: cleared
    entity_id: !input occupancy
    from: "on"
    to: "off"

actions:
  - if:
      - condition: trigger
        id: cleared
    then:
      - action: light.turn_off
        target: !input lights
    else:
      - condition: sun
        enabled: !input only_after_sunset
        after: sunset
        before: sunrise
      - action: light.turn_on
        target: !input lights
