.presence:
  fields: &presence
    behavior:
      required: true
      default: any
      selector:
        automation_behavior:
          mode: condition
    for:
      required: true
      default: "00:00:00"
      selector:
        duration:

spoken_by:
  fields:
    speaker:
      selector:
        select:
          translation_key: speaker
          options: [adult, child, male, female]
    member:
      selector:
        device:
          multiple: true
          filter:
            integration: voice_presence
            model: Member
    person:
      selector:
        entity:
          multiple: true
          filter:
            domain: person
    enrolled_only: &enrolled_only
      required: true
      default: false
      selector:
        boolean:

spoken_by_adult: &spoken_by
  fields:
    enrolled_only: *enrolled_only

spoken_by_child: *spoken_by
spoken_by_man: *spoken_by
spoken_by_woman: *spoken_by

spoken_by_member:
  target:
    entity:
      - domain: person
      - domain: sensor
        device_class: voice_presence__room
  fields: {}

is_child_present:
  target:
    entity:
      - domain: binary_sensor
        device_class: voice_presence__child_present
  fields: *presence

is_adult_present:
  target:
    entity:
      - domain: binary_sensor
        device_class: voice_presence__adult_present
  fields: *presence

is_only_children_heard:
  target:
    entity:
      - domain: binary_sensor
        device_class: voice_presence__only_children_heard
  fields: *presence
