cosmos_test(statechart cosmos_statechart cosmos_prism cosmos_exact cosmos_test_program
            NEEDS plantuml prism)
