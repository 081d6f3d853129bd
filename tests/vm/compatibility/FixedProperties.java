// flags: -Djava.vm.name=forged -Djava.vm.version=forged -Djava.vm.vendor=forged -Djava.vm.info=forged -Djava.vm.specification.name=forged -Djava.vm.specification.vendor=forged -Djava.vm.specification.version=forged -Djdk.debug=forged -Djdk.module.addmods.0=forged -Djdk.module.path=forged -Djdk.module.pathx=forged -Dsun.nio.MaxDirectMemorySize=forged -Djava.library.path=forged

/** The properties that describe the VM, or carry its own options to the library, cannot be set with -D. */
public class FixedProperties {
    public static void main(String[] args) {
        for (String key : new String[] {"java.vm.name", "java.vm.version", "java.vm.vendor", "java.vm.info",
                "java.vm.specification.name", "java.vm.specification.vendor", "java.vm.specification.version", "jdk.debug",
                "jdk.module.path", "jdk.module.pathx", "java.library.path"})
            System.out.println(key + ("forged".equals(System.getProperty(key)) ? " was replaced" : " was kept"));
    }
}
