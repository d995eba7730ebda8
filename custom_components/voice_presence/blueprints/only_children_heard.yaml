blueprint:
  name: Tell me when only children are heard
  description: >-
    Sends a notification when a child, and no adult, has been heard in an occupied room for some
    minutes. Somebody who says nothing is not noticed, adult or child.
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
    minutes:
      name: After
      default: 10
      selector:
        number:
          min: 1
          max: 120
          unit_of_measurement: minutes
    recipients:
      name: Send to
      description: With none chosen, the notification appears in Home Assistant's sidebar.
      default: []
      selector:
        entity:
          multiple: true
          filter:
            domain: notify
    more_actions:
      name: Also do
      default: []
      selector:
        action:

mode: restart

triggers:
  - trigger: voice_presence.only_children_heard
    target:
      device_id: !input room
    options:
      include_current: true
      for:
        minutes: !input minutes

variables:
  room: !input room
  minutes: !input minutes
  recipients: !input recipients
  occupancy: >-
    {{ device_entities(room) | select('is_state_attr', 'device_class', 'occupancy') | first }}
  message: >-
    {{ device_name(room) }}: only children have been heard for {{ minutes | int }} min.

actions:
  # A child stays present for a while after a room clears, also when the whole family left together.
  - alias: Wait until the room is occupied, or the child is no longer alone in it
    wait_template: "{{ is_state(occupancy, 'on') or not is_state(trigger.entity_id, 'on') }}"
  - condition: voice_presence.is_only_children_heard
    target:
      device_id: !input room
  - if: "{{ recipients | count > 0 }}"
    then:
      - action: notify.send_message
        continue_on_error: true
        target:
          entity_id: "{{ recipients }}"
        data:
          message: "{{ message }}"
    else:
      - action: persistent_notification.create
        data:
          notification_id: "{{ this.entity_id }}"
          message: "{{ message }}"
  - sequence: !input more_actions
