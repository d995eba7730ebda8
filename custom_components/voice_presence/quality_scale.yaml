# A self-assessment. Home Assistant does not grade custom integrations.
rules:
  # Bronze
  action-setup: done
  appropriate-polling:
    status: exempt
    comment: The add-on pushes.
  brands:
    status: done
    comment: The images are in the integration's brand folder.
  common-modules: done
  config-flow: done
  config-flow-test-coverage: done
  dependency-transparency: done
  docs-actions: done
  docs-conditions: done
  docs-high-level-description: done
  docs-installation-instructions: done
  docs-removal-instructions: done
  docs-triggers: done
  entity-event-setup: done
  entity-unique-id: done
  has-entity-name: done
  runtime-data: done
  test-before-configure: done
  test-before-setup:
    status: exempt
    comment: >-
      Assist's pipelines use the wrappers, so the entry must load without the add-on.
      A failed connection becomes a repair or a reauthentication.
  unique-config-entry: done

  # Silver
  action-exceptions: done
  config-entry-unloading: done
  docs-configuration-parameters: done
  docs-installation-parameters: done
  entity-unavailable: done
  integration-owner:
    status: todo
    comment: The manifest's code owner is a placeholder until the repository is published.
  log-when-unavailable: done
  parallel-updates: done
  reauthentication-flow: done
  test-coverage: done

  # Gold
  devices: done
  diagnostics: done
  discovery:
    status: done
    comment: Through Supervisor. Tested with a simulated discovery only.
  discovery-update-info: done
  docs-data-update: done
  docs-examples: done
  docs-known-limitations: done
  docs-supported-devices: done
  docs-supported-functions: done
  docs-troubleshooting: done
  docs-use-cases: done
  dynamic-devices: done
  entity-category: done
  entity-device-class:
    status: done
    comment: >-
      Child present and Adult present have classes of their own. As occupancy sensors, they
      would be picked up by whatever gathers an area's occupancy.
  entity-disabled-by-default: done
  entity-translations: done
  exception-translations:
    status: done
    comment: A refusal by the add-on that has no code of its own is quoted in English.
  icon-translations: done
  reconfiguration-flow: done
  repair-issues: done
  stale-devices: done

  # Platinum
  async-dependency: done
  inject-websession:
    status: exempt
    comment: The integration makes no HTTP requests.
  strict-typing: done
