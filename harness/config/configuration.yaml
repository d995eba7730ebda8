homeassistant:
  name: Demo house
  country: GB

assist_pipeline:
history:
logbook:
media_source:
my:

automation: !include automations.yaml

# A switch works each simulated motion sensor.
input_boolean:
  living_room_moving:
    name: Living Room moving
    icon: mdi:run
  kitchen_moving:
    name: Kitchen moving
    icon: mdi:run
  bedroom_moving:
    name: Bedroom moving
    icon: mdi:run

# Not templates: a room adopts no sensor that is derived from others.
command_line:
  - binary_sensor:
      name: Living Room motion
      unique_id: living_room_motion
      device_class: motion
      command: "echo {{ iif(is_state('input_boolean.living_room_moving', 'on'), 'ON', 'OFF') }}"
  - binary_sensor:
      name: Kitchen motion
      unique_id: kitchen_motion
      device_class: motion
      command: "echo {{ iif(is_state('input_boolean.kitchen_moving', 'on'), 'ON', 'OFF') }}"
  - binary_sensor:
      name: Bedroom motion
      unique_id: bedroom_motion
      device_class: motion
      command: "echo {{ iif(is_state('input_boolean.bedroom_moving', 'on'), 'ON', 'OFF') }}"

automation motion:
  - alias: Simulated motion
    mode: queued
    triggers:
      - trigger: state
        entity_id:
          - input_boolean.living_room_moving
          - input_boolean.kitchen_moving
          - input_boolean.bedroom_moving
    actions:
      - action: homeassistant.update_entity
        data:
          entity_id: "binary_sensor.{{ trigger.to_state.object_id | replace('moving', 'motion') }}"

template:
  - light:
      - name: Reading lamp
        unique_id: reading_lamp
        turn_on: []
        turn_off: []
