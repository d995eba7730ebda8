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
    name:
      selector:
        text:
          multiple: true
    person:
      selector:
        entity:
          multiple: true
          filter:
            domain: person
    enrolled_only:
      required: true
      default: false
      selector:
        boolean:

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
