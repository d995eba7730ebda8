views:
  - title: Voice Presence
    type: sections
    max_columns: 2
    sections:
      - type: grid
        column_span: 2
        cards:
          - type: custom:voice-presence-card
            title: Who is where
            grid_options: { columns: full }
      - type: grid
        cards:
          - { type: heading, heading: Simulated motion }
          - { type: tile, entity: input_boolean.living_room_moving, name: Living Room }
          - { type: tile, entity: input_boolean.kitchen_moving, name: Kitchen }
          - { type: tile, entity: input_boolean.bedroom_moving, name: Bedroom }
      - type: grid
        cards:
          - { type: heading, heading: Sensors for automations }
          - { type: tile, entity: binary_sensor.living_room_occupancy, grid_options: { columns: full } }
          - { type: tile, entity: binary_sensor.living_room_only_children_heard, grid_options: { columns: full } }
          - { type: tile, entity: binary_sensor.kitchen_adult_present, grid_options: { columns: full } }
          - { type: tile, entity: binary_sensor.kitchen_child_present, grid_options: { columns: full } }
