views:
  - title: Voice Presence
    type: sections
    max_columns: 3
    sections:
      - type: grid
        cards:
          - { type: heading, heading: Living Room }
          - { type: tile, entity: binary_sensor.living_room_occupancy, name: Occupancy, color: green }
          - { type: tile, entity: binary_sensor.living_room_only_children_heard, name: Only children, color: red }
          - { type: tile, entity: binary_sensor.living_room_child_present, name: Child present, color: orange }
          - { type: tile, entity: binary_sensor.living_room_adult_present, name: Adult present, color: blue }
          - { type: tile, entity: sensor.living_room_speaker_class, name: Speaker class }
          - { type: tile, entity: sensor.living_room_last_speaker, name: Last speaker }
          - { type: tile, entity: input_boolean.living_room_moving, name: Motion }
          - { type: tile, entity: switch.living_room_listening, name: Listening }
      - type: grid
        cards:
          - { type: heading, heading: Kitchen }
          - { type: tile, entity: binary_sensor.kitchen_occupancy, name: Occupancy, color: green }
          - { type: tile, entity: binary_sensor.kitchen_only_children_heard, name: Only children, color: red }
          - { type: tile, entity: binary_sensor.kitchen_child_present, name: Child present, color: orange }
          - { type: tile, entity: binary_sensor.kitchen_adult_present, name: Adult present, color: blue }
          - { type: tile, entity: sensor.kitchen_speaker_class, name: Speaker class }
          - { type: tile, entity: sensor.kitchen_last_speaker, name: Last speaker }
          - { type: tile, entity: input_boolean.kitchen_moving, name: Motion }
          - { type: tile, entity: switch.kitchen_listening, name: Listening }
      - type: grid
        cards:
          - { type: heading, heading: Bedroom }
          - { type: tile, entity: binary_sensor.bedroom_occupancy, name: Occupancy, color: green }
          - { type: tile, entity: binary_sensor.bedroom_only_children_heard, name: Only children, color: red }
          - { type: tile, entity: binary_sensor.bedroom_child_present, name: Child present, color: orange }
          - { type: tile, entity: binary_sensor.bedroom_adult_present, name: Adult present, color: blue }
          - { type: tile, entity: sensor.bedroom_speaker_class, name: Speaker class }
          - { type: tile, entity: sensor.bedroom_last_speaker, name: Last speaker }
          - { type: tile, entity: input_boolean.bedroom_moving, name: Motion }
          - { type: tile, entity: switch.bedroom_listening, name: Listening }
      - type: grid
        column_span: 3
        cards:
          - type: history-graph
            hours_to_show: 0.1
            grid_options: { columns: full }
            entities:
              - { entity: sensor.living_room_speaker_class, name: Living Room }
              - { entity: sensor.kitchen_speaker_class, name: Kitchen }
              - { entity: sensor.bedroom_speaker_class, name: Bedroom }
