blueprint:
  name: Cap the volume while a child is present
  description: >-
    Turns media players down when a child is heard in a room, and again whenever they are turned up
    too far while the child is present. It never turns them up.
  domain: automation
  homeassistant:
    min_version: 2026.10.0
  input:
    room:
      name: Room
      selector:
        device:
          filter:
            integration: voice_presence
            model: Room
    players:
      name: Media players
      selector:
        entity:
          multiple: true
          filter:
            domain: media_player
    cap_percent:
      name: Highest volume
      default: 40
      selector:
        number:
          min: 0
          max: 100
          unit_of_measurement: "%"

# Turning a player down triggers this automation again, so a run must not cut another short.
mode: queued
max_exceeded: silent

triggers:
  - trigger: voice_presence.child_detected
    target:
      device_id: !input room
  - trigger: state
    entity_id: !input players
    attribute: volume_level

conditions:
  - condition: voice_presence.is_child_present
    target:
      device_id: !input room

variables:
  players: !input players
  cap_percent: !input cap_percent

actions:
  - repeat:
      for_each: "{{ players }}"
      sequence:
        - condition: template
          value_template: "{{ (state_attr(repeat.item, 'volume_level') or 0) > cap_percent / 100 }}"
        - action: media_player.volume_set
          continue_on_error: true
          target:
            entity_id: "{{ repeat.item }}"
          data:
            volume_level: "{{ cap_percent / 100 }}"
