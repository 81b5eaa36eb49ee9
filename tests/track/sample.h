/* The headers of the input files, and a detector of three modules: two pixel modules and a strip module. */
#ifndef TRACK_TESTS_SAMPLE_H
#define TRACK_TESTS_SAMPLE_H

#define HITS "hit_id,x,y,z,volume_id,layer_id,module_id\n"
#define CELLS "hit_id,ch0,ch1,value\n"
#define TRUTH "hit_id,particle_id\n"
#define PARTICLES "particle_id,vx,vy,vz,px,py,pz\n"
#define MODULES                                                                                              \
    "volume_id,layer_id,module_id,cx,cy,cz,rot_xu,rot_xv,rot_yu,rot_yv,rot_zu,rot_zv,module_t,module_maxhu," \
    "module_hv,"                                                                                             \
    "pitch_u,pitch_v\n"

#define SAMPLE_DETECTOR                                     \
    MODULES "13,2,1,260,0,0,0,0,1,0,0,1,0.25,20,50,0.1,1\n" \
            "8,4,1,70,0,0,0,0,1,0,0,1,0.15,5,10,0.05,0.1\n" \
            "8,2,9,30,0,0,0,0,1,0,0,1,0.15,5,10,0.05,0.1\n"

#endif
