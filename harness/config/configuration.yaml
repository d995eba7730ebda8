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

template:
  - binary_sensor:
      - name: Living Room motion
        unique_id: living_room_motion
        device_class: motion
        state: "{{ is_state('input_boolean.living_room_moving', 'on') }}"
      - name: Kitchen motion
        unique_id: kitchen_motion
        device_class: motion
        state: "{{ is_state('input_boolean.kitchen_moving', 'on') }}"
      - name: Bedroom motion
        unique_id: bedroom_motion
        device_class: motion
        state: "{{ is_state('input_boolean.bedroom_moving', 'on') }}"
  - light:
      - name: Reading lamp
        unique_id: reading_lamp
        turn_on: []
        turn_off: []
