.presence: &presence
  target:
    entity:
      - integration: voice_presence
        domain: binary_sensor
  fields:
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
    enrolled_only:
      required: true
      default: false
      selector:
        boolean:

is_child_present: *presence
is_adult_present: *presence
is_only_children_heard: *presence
