enroll:
  fields:
    name: &optional_name
      example: Zoë
      selector:
        text:
    person: &person
      selector:
        entity:
          filter:
            domain: person
    speaker_class: &speaker_class
      selector:
        select:
          translation_key: speaker
          options: [male, female, child]
    room: &room
      selector:
        area:
          device:
            integration: voice_presence
            model: Room
    utterances:
      default: 5
      selector:
        number:
          min: 1
          max: 20
          mode: box
    sender: &text
      selector:
        text:
    media:
      selector:
        media:
          accept: &recordings ["audio/*", "video/*"]
          multiple: true
    force: &flag
      selector:
        boolean:
    replace_oldest: *flag

cancel_enrolment:
  fields:
    room: &required_room
      <<: *room
      required: true

correct:
  fields:
    name: &name
      required: true
      example: Zoë
      selector:
        text:
    room: *room
    utterance_id: *text
    speaker_class: *speaker_class
    force: *flag
    replace_oldest: *flag

forget:
  fields:
    name: *name

rename_member:
  fields:
    name: *name
    new_name: &required_text
      required: true
      selector:
        text:

set_member_class:
  fields:
    name: *name
    speaker_class: &required_class
      <<: *speaker_class
      required: true

delete_sample:
  fields:
    name: *name
    sample_id: *required_text

undo:
  fields:
    change: *text

redo:
  fields:
    change: *text

add_member:
  fields:
    name: *optional_name
    person: *person
    speaker_class: *required_class

list_voices:

answer_voice:
  fields:
    voice: *required_text
    answer:
      default: member
      selector:
        select:
          translation_key: voice_answer
          options: [member, guest, media, assistant, later, unknown]
    name: *optional_name
    person: *person
    speaker_class: *speaker_class
    force: *flag

merge_voices:
  fields:
    voice: *required_text
    into: *required_text

reset_learning:
  fields:
    name: *name

clear_room:
  fields:
    room: *required_room

place_member:
  fields:
    name: *name
    room: *room

list_members:

classify:
  fields:
    media:
      required: true
      selector:
        media:
          accept: *recordings

export_household:
  fields:
    filename:
      example: household.zip
      selector:
        text:

import_household:
  fields:
    filename:
      <<: *required_text
      example: household.zip

get_speaker:
